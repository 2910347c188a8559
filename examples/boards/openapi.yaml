openapi: 3.0.3
info: {title: boards, version: "1"}
x-invariants:
  - for board in response_body(GET /boards) :- board.cards.length <= board.limit && board.open >= 0
paths:
  /health:
    get:
      responses:
        "204": {description: It is up}
  /boards:
    get:
      responses:
        "200":
          description: All boards
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Board"}}
    post:
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, limit]
              properties:
                name: {$ref: "#/components/schemas/Label"}
                limit: {type: integer, minimum: 2, maximum: 4}
      responses:
        "201":
          description: The new board
          content: &board
            application/json:
              schema: {$ref: "#/components/schemas/Board"}
          links:
            show: {operationId: showBoard, parameters: &thatBoard {boardId: "$response.body#/id"}}
            delete: {operationId: deleteBoard, parameters: *thatBoard}
            add: {operationId: createCard, parameters: *thatBoard}
        "400": &invalid {description: The body is invalid}
  /boards/{boardId}:
    parameters:
      - &boardId {name: boardId, in: path, required: true, schema: {type: integer, minimum: 1}}
    get:
      operationId: showBoard
      responses:
        "200": {description: The board, content: *board}
        "404": &missing {description: There is none}
    delete:
      operationId: deleteBoard
      responses:
        "204": {description: It is gone with its cards}
        "404": *missing
  /boards/{boardId}/cards:
    parameters: [*boardId]
    post:
      operationId: createCard
      requestBody: &titled
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [title]
              properties:
                title: {$ref: "#/components/schemas/Label"}
      responses:
        "201":
          description: The new card
          content: &card
            application/json:
              schema: {$ref: "#/components/schemas/Card"}
          links: &cardLinks
            show:
              operationId: showCard
              parameters: &thatCard {boardId: $request.path.boardId, cardId: "$response.body#/id"}
            rename: {operationId: renameCard, parameters: *thatCard}
            finish: {operationId: finishCard, parameters: *thatCard}
            reopen: {operationId: reopenCard, parameters: *thatCard}
            delete: {operationId: deleteCard, parameters: *thatCard}
        "400": *invalid
        "404": *missing
        "409": {description: The board is full}
  /boards/{boardId}/cards/{cardId}:
    parameters: &cardIds
      - *boardId
      - {name: cardId, in: path, required: true, schema: {type: integer, minimum: 1}}
    get:
      operationId: showCard
      responses:
        "200": &theCard {description: The card, content: *card, links: *cardLinks}
        "404": *missing
    patch:
      operationId: renameCard
      x-ensures: >-
        response_body(this).done == previous(response_body(GET {request_path(this)}).done)
      requestBody: *titled
      responses: {"200": *theCard, "400": *invalid, "404": *missing}
    delete:
      operationId: deleteCard
      responses:
        "204": {description: It is gone}
        "404": *missing
  /boards/{boardId}/cards/{cardId}/finish:
    parameters: *cardIds
    post:
      operationId: finishCard
      x-ensures: response_body(this).done
      responses:
        "200": *theCard
        "404": *missing
        "409": {description: It is finished already}
  /boards/{boardId}/cards/{cardId}/reopen:
    parameters: *cardIds
    post:
      operationId: reopenCard
      x-requires: response_body(GET /boards/{request_params(this).boardId}/cards/{request_params(this).cardId}).done == true
      responses:
        "200": *theCard
        "404": *missing
        "409": {description: It is not finished}
components:
  schemas:
    Label: {type: string, minLength: 1, maxLength: 40}
    Board:
      type: object
      required: [id, name, limit, open, cards]
      properties:
        id: {type: integer}
        name: {type: string}
        limit: {type: integer}
        open: {type: integer}
        cards: {type: array, items: {type: integer}}
    Card:
      type: object
      required: [id, title, done]
      properties:
        id: {type: integer}
        title: {type: string}
        done: {type: boolean}
