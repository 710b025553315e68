clusters:
  core-staging-aws-uw2:
    cluster_name: core-staging-aws-uw2
    modules:
      - karpenter
      - arc
      - hf-cache
      - nodepools
      - bin-pack-scheduler
      - arc-runners
      - keda
      - buildkit
      - zombie-cleanup
      - harbor-cache-recovery
      - monitoring
      - logging
  core-staging-aws-ew1:
    cluster_name: core-staging-aws-ew1
    modules:
      - karpenter
      - arc
      - hf-cache
      - nodepools
      - bin-pack-scheduler
      - arc-runners
      - keda
      - buildkit
      - zombie-cleanup
      - harbor-cache-recovery
      - monitoring
      - logging
      - agent-sandbox
  core-staging-aws-ec1:
    cluster_name: core-staging-aws-ec1
    modules:
      - karpenter
      - arc
      - hf-cache
      - nodepools
      - bin-pack-scheduler
      - arc-runners
      - keda
      - buildkit
      - zombie-cleanup
      - harbor-cache-recovery
      - monitoring
      - logging
  core-prod-aws-uw2:
    cluster_name: core-prod-aws-uw2
    modules:
      - karpenter
      - arc
      - hf-cache
      - nodepools
      - bin-pack-scheduler
      - arc-runners
      - keda
      - buildkit
      - zombie-cleanup
      - harbor-cache-recovery
      - monitoring
      - logging
  core-prod-aws-ew1:
    cluster_name: core-prod-aws-ew1
    modules:
      - karpenter
      - arc
      - hf-cache
      - nodepools
      - bin-pack-scheduler
      - arc-runners
      - keda
      - buildkit
      - zombie-cleanup
      - harbor-cache-recovery
      - monitoring
      - logging
  core-prod-aws-ec1:
    cluster_name: core-prod-aws-ec1
    modules:
      - karpenter
      - arc
      - hf-cache
      - nodepools
      - bin-pack-scheduler
      - arc-runners
      - keda
      - buildkit
      - zombie-cleanup
      - harbor-cache-recovery
      - monitoring
      - logging
  ext-prod-aws-an1:
    cluster_name: ext-prod-aws-an1
    modules:
      - karpenter
      - arc
  ext-prod-aws-as1:
    cluster_name: ext-prod-aws-as1
    modules:
      - karpenter
      - arc
  live-prod:
    modules:
      - arc
      - arc-runners
      - keda
      - logging
dashboard:
  webhooks:
    - name: oncall
      urlEnv: ONCALL_URL
      events:
        - failed
        - stale
        - unhealthy
        - drained
        - stale-listeners
        - recovered
