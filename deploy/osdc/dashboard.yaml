# Merged over the repository's clusters.yaml. Secrets go in Secrets; see docs/hosting.md.
defaults:
  # Each cluster is read with the pod's own role.
  aws: {}

clusters:
  # Old records and jobs use these former names.
  meta-staging-aws-uw1: { aliases: [arc-staging] }
  meta-prod-aws-uw1: { aliases: [arc-cbr-production-uw1] }
  meta-prod-aws-ue2: { aliases: [arc-cbr-production] }
  # In another organisation's account, and known from CI alone.
  lf-prod-aws-ue1: { accessible: false }
  lf-prod-aws-ue2: { accessible: false }

dashboard:
  github:
    repository: pytorch/ci-infra
  # OSDC has no ingress controller, so readers come through `kubectl port-forward`. docs/hosting.md has another way.
  publicUrl: http://localhost:3000
  auth:
    mode: oidc
    oidc:
      issuer: https://login.example.org
      clientId: deploy-audit
      allowedGroups: [ci-infra]
