# Merged over clusters.yaml. Secrets go in the Secret named deploy-audit; see docs/hosting.md.
clusters:
  # An aws block needs no kubeconfig. An empty one uses the pod's own role.
  ci-staging:
    aws: {}
  ci-prod:
    aws:
      role: arn:aws:iam::444455556666:role/deploy-audit-reader

dashboard:
  publicUrl: https://deploys.example.org
  auth:
    mode: oidc
    oidc:
      issuer: https://login.example.org
      clientId: deploy-audit
      allowedGroups: [ci-infra]
