# OAuth 2.1 (draft-ietf-oauth-v2-1) and token revocation (RFC 7009), for a confidential client.
pack: oauth21
version: 1
parameters:
  authorization_endpoint: /authorize
  token_endpoint: /token
  revocation_endpoint: /revoke
  client_id: $scope.client_id
  client_secret: $scope.client_secret
  redirect_uri: $scope.redirect_uri
  scope: $scope.scope

scenarios:
  - name: the code flow with PKCE and state gives a token
    steps:
      - &authorize
        name: authorize
        request:
          path: $with.authorization_endpoint
          query: &authorization
            response_type: code
            client_id: $with.client_id
            redirect_uri: $with.redirect_uri
            scope: $with.scope
            state: state-$case.seed
            code_challenge: BTZn6pPd3Z8Qw1h6iVK6IGvYloHzFfVRUy5S6JNiWmY
            code_challenge_method: S256
        followRedirects: true
        response: {status: [302, 303]}
        expect:
          - starts_with(response_headers(this).location, $with.redirect_uri)
          - redirect_query(this).state == request_query(this).state
        capture:
          code: redirect_query(this).code
      - &exchange
        name: exchange
        request: &code_request
          method: POST
          path: $with.token_endpoint
          form: &code_form
            <<: &client {client_id: $with.client_id, client_secret: $with.client_secret}
            grant_type: authorization_code
            code: $authorize.code
            redirect_uri: $with.redirect_uri
            code_verifier: contract-broker-oauth21-pack-code-verifier-0123456789
        response: &token
          status: 200
          headers:
            content-type: application/json
            cache-control: {matches: no-store}
          schema:
            type: object
            required: [access_token, token_type]
            properties:
              access_token: {type: string, minLength: 1}
              token_type: {type: string, pattern: "^[Bb][Ee][Aa][Rr][Ee][Rr]$"}
              expires_in: {type: number, exclusiveMinimum: 0}

  - name: a refresh token gives a new token
    steps:
      - *authorize
      - &exchange_for_refresh
        <<: *exchange
        capture:
          refresh_token: response_body(this).refresh_token
      - name: refresh
        request: &refresh_request
          method: POST
          path: $with.token_endpoint
          form: {<<: *client, grant_type: refresh_token, refresh_token: $exchange.refresh_token}
        response: *token

  - name: a revoked refresh token is refused
    steps:
      - *authorize
      - *exchange_for_refresh
      - name: revoke
        request:
          method: POST
          path: $with.revocation_endpoint
          form: {<<: *client, token: $exchange.refresh_token, token_type_hint: refresh_token}
        response: {status: 200}
      - name: refresh
        request: *refresh_request
        response: {status: 400}
        expect: response_body(this).error == "invalid_grant"

  - name: client credentials give a token
    steps:
      - name: token
        request:
          method: POST
          path: $with.token_endpoint
          form: {<<: *client, grant_type: client_credentials}
        response: *token

  - name: a wrong client secret is refused
    steps:
      - name: token
        request:
          method: POST
          path: $with.token_endpoint
          form: {<<: *client, client_secret: not-the-secret, grant_type: client_credentials}
        response: {status: [400, 401]}
        expect: response_body(this).error == "invalid_client"

  - name: a request without a challenge is refused
    steps:
      - name: authorize
        request:
          path: $with.authorization_endpoint
          query: {<<: *authorization, code_challenge: [], code_challenge_method: []}
        followRedirects: true
        expect:
          - "!has(redirect_query(this).code)"
          - status:400 || redirect_query(this).error == "invalid_request"

  - name: a wrong verifier is refused
    steps:
      - *authorize
      - name: exchange
        request:
          <<: *code_request
          form: {<<: *code_form, code_verifier: this-is-not-the-verifier-that-was-challenged-0123}
        response: {status: 400}
        expect: response_body(this).error == "invalid_grant"

  - name: a code works only once
    steps:
      - *authorize
      - *exchange
      - name: reuse
        request: *code_request
        response: {status: 400}
        expect: response_body(this).error == "invalid_grant"

  - name: an inexact redirect URI is refused
    steps:
      - name: authorize
        request:
          path: $with.authorization_endpoint
          query: {<<: *authorization, redirect_uri: $with.redirect_uri/elsewhere}
        followRedirects: true
        expect:
          - "!has(response_headers(this).location)"
          - "!status:404 && response_code(this) < 500"

  - name: the implicit grant is refused
    steps:
      - name: authorize
        request:
          path: $with.authorization_endpoint
          query: {<<: *authorization, response_type: token}
        followRedirects: true
        expect:
          - "!has(redirect_fragment(this).access_token) && !has(redirect_query(this).access_token)"
          - status:400 || has(redirect_query(this).error) || has(redirect_fragment(this).error)

  # A server that has the grant answers `invalid_grant` to an unknown user.
  - name: the password grant is refused
    steps:
      - name: token
        request:
          method: POST
          path: $with.token_endpoint
          form: {<<: *client, grant_type: password, username: nobody, password: not-a-password}
        response: {status: 400}
        expect: contains(["unsupported_grant_type", "unauthorized_client"], response_body(this).error)
