# Made from ../alert-rules.yaml: edit that, and run `npx vitest run lib/features/metrics --update`.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: deploy-audit
spec:
  groups:
    - name: deploy-audit
      rules:
        - alert: DeployFailed
          expr: max by (cluster, environment) (deploy_audit_open_failures) > 0
          labels:
            severity: warning
          annotations:
            summary: 'A deploy to {{ $labels.cluster }} failed, and nothing has fixed it'

        - alert: DeployStale
          expr: max by (cluster, environment) (deploy_audit_deploys_in_flight{state="stale"}) > 0
          labels:
            severity: warning
          annotations:
            summary: 'A deploy to {{ $labels.cluster }} shows no sign of life'

        - alert: DeployFindingNeedsAction
          expr: max by (cluster, environment, kind) (deploy_audit_urgent_findings) > 0
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: '{{ $labels.cluster }} has the finding {{ $labels.kind }}'

        # The dashboard has waited its ten minutes before it calls a module broken.
        - alert: ModuleBroken
          expr: max by (cluster, environment, module) (deploy_audit_cell_health{health="broken"})
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.module }} on {{ $labels.cluster }} can't do its job"

        - alert: ModuleDegraded
          expr: max by (cluster, environment, module) (deploy_audit_cell_health{health="degraded"})
          for: 1h
          labels:
            severity: info
          annotations:
            summary: '{{ $labels.module }} on {{ $labels.cluster }} has worked only in part for an hour'

        # A cluster that is never contacted (no-access) is left out.
        - alert: DeployAuditClusterUnreadable
          expr: max by (cluster, environment) (deploy_audit_cluster_access{access=~"connecting|unreachable|unauthorized"})
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: "The audit log of {{ $labels.cluster }} can't be read"

        - alert: DeployAuditDataOld
          expr: min by (cluster, environment) (deploy_audit_cluster_data_age_seconds) > 2 * 86400
          labels:
            severity: info
          annotations:
            summary: 'What is known of {{ $labels.cluster }} is more than two days old'

        - alert: ProdDiffersFromBaseline
          expr: max by (cluster, module) (deploy_audit_cell_drift{environment="prod", drift=~"behind|ahead|diverged"})
          for: 3d
          labels:
            severity: info
          annotations:
            summary: '{{ $labels.module }} on {{ $labels.cluster }} has differed from its baseline for three days'

        - alert: DeployAuditWebhookStuck
          expr: max by (webhook) (deploy_audit_webhook_waiting_alerts) > 0
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: "Alerts don't reach the webhook {{ $labels.webhook }}"

        # Without this, all the rules above fall silent when the dashboard is down or shows only its demo.
        - alert: DeployAuditBlind
          expr: absent(deploy_audit_demo == 0)
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: 'No deploy audit dashboard reports on a real fleet'
