apiVersion: v1
kind: Namespace
metadata:
  name: deploy-audit
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
