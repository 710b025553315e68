# Replace this with the operators' own file, unchanged.
clusters:
  ci-staging:
    cluster_name: ci-staging
    region: us-west-1
    modules: [karpenter, arc, arc-runners]
  ci-prod:
    cluster_name: ci-prod
    region: us-east-2
    modules: [karpenter, arc, arc-runners]
