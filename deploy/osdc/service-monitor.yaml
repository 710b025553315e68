# Alloy scrapes every ServiceMonitor, in any namespace. It adds the label `cluster` only where a series has none.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: deploy-audit
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: deploy-audit
  endpoints:
    - port: http
      path: /metrics
      interval: 60s
      # The pod takes the same key as a variable.
      authorization:
        credentials: { name: deploy-audit, key: DEPLOY_AUDIT_SCRAPE_TOKEN }
