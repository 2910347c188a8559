consumer: web
provider: login
packs: [oauth21]
