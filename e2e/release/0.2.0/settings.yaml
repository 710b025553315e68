# Every key of the dashboard section in this release.
dashboard:
  staleAfter: 2h
  unreadableAfter: 10m
  bypassProxyForEks: false
  allowImport: false
  allowAcknowledge: false
  liveState: false
  rolloutOrder: [prod]
  github:
    repository: example/ci-infra
    apiUrl: STAND_IN_URL
    tokenEnv: STAND_IN_TOKEN
    workflows: [osdc-deploy-prod.yml]
  versions:
    buildkit:
      label: BuildKit
      modules: [buildkit]
      key: buildkit.image_tag
      file: modules/buildkit/deploy.sh
      pattern: 'moby/buildkit:(\S+)'
  publicUrl: https://deploys.example.org
  auth:
    mode: none
    oidc:
      issuer: http://127.0.0.1:1
      clientId: dashboard
      allowedDomains: [example.org]
      allowedGroups: [oncall]
      groupsClaim: teams
      scopes: [email]
      sessionLength: 8h
    proxy:
      header: X-Forwarded-Email
      trustedAddresses: [127.0.0.1]
      signOutUrl: /oauth2/sign_out
  modules:
    arc:
      paths: [modules/arc/]
      extraPaths: [scripts/]
      configKeys: [arc]
      extraConfigKeys: [region]
      namespaces: [arc-systems]
      namespaceKey: arc.namespace
      helm:
        - { name: arc, timeoutSeconds: 600 }
        - { pattern: ^arc-, timeoutSeconds: 600 }
      waits:
        - { what: controller, timeoutSeconds: 60, fatal: false }
      needsHarbor: true
      notAwaited: [listener]
      clusterKinds: [NodePool]
  repository:
    folder: osdc
    mainBranch: trunk
    url: https://forge.example.org/ci/infra
    notInputs: ['**/*.md']
    toolingPaths: [justfile]
  diagnosis:
    helm: true
    automatic: false
  webhooks:
    - name: plain
      format: json
      url: http://127.0.0.1:1/hook
      secretEnv: HOOK_SECRET
      events:
        [
          failed,
          stale,
          wrong-cluster,
          unreadable,
          recovered,
          unhealthy,
          drained,
          will-overwrite,
          version-skew,
          checks-failed,
          changed-by-hand,
          stale-listeners,
          left-behind,
        ]
      environments: [prod]
    - name: chat
      format: slack
      urlEnv: CHAT_URL
      events: failed
      environments: prod
