# For an OSDC cluster. Copy this folder, and change the image, the role and the login in dashboard.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: deploy-audit
resources:
  - ../base
  - service-monitor.yaml
  - prometheus-rule.yaml
components:
  - ../clone
images:
  - name: osdc-deploy-audit
    newName: registry.example.org/osdc-deploy-audit
    newTag: 0.3.0
configMapGenerator:
  - name: deploy-audit
    files: [dashboard.yaml]
  - name: deploy-audit-clone
    literals: [DEPLOYED_REPOSITORY=https://github.com/pytorch/ci-infra.git]
patches:
  - path: deployment.yaml
  # For IRSA. With Pod Identity, drop this and associate the role with the service account instead.
  - patch: |
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: deploy-audit
        annotations:
          eks.amazonaws.com/role-arn: arn:aws:iam::111122223333:role/deploy-audit
