# Copy this folder, put your own clusters.yaml in it, and change the image, the role and dashboard.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: deploy-audit
resources:
  - ../base
components:
  - ../clone
images:
  - name: osdc-deploy-audit
    newName: registry.example.org/osdc-deploy-audit
    newTag: 0.3.0
configMapGenerator:
  - name: deploy-audit
    files: [clusters.yaml, dashboard.yaml]
  - name: deploy-audit-clone
    literals: [DEPLOYED_REPOSITORY=https://git.example.org/ci-infra.git]
patches:
  # For IRSA. With Pod Identity, drop this and associate the role with the service account instead.
  - patch: |
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: deploy-audit
        annotations:
          eks.amazonaws.com/role-arn: arn:aws:iam::111122223333:role/deploy-audit
