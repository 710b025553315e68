# The dashboard itself. It needs an overlay that says what to read and who gets in: see ../example.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: deploy-audit
labels:
  - pairs:
      app.kubernetes.io/name: deploy-audit
    includeSelectors: true
resources:
  - namespace.yaml
  - service-account.yaml
  - volume-claim.yaml
  - deployment.yaml
  - service.yaml
