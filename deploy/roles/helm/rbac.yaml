# Optional, for dashboard.diagnosis.helm. Helm keeps its releases in Secrets, and Kubernetes can't grant
# those alone: whoever holds this role can read EVERY Secret in these namespaces. Keep only those you want.
# apply.sh, beside this file, leaves out the namespaces that a cluster lacks, by each binding's label.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: deploy-audit-helm
rules:
  - apiGroups: ['']
    resources: [secrets]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: deploy-audit-helm, namespace: harbor-system, labels: { deploy-audit/namespace: harbor-system } }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: deploy-audit-helm }
subjects:
  - { apiGroup: rbac.authorization.k8s.io, kind: Group, name: deploy-audit }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: deploy-audit-helm, namespace: karpenter, labels: { deploy-audit/namespace: karpenter } }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: deploy-audit-helm }
subjects:
  - { apiGroup: rbac.authorization.k8s.io, kind: Group, name: deploy-audit }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: deploy-audit-helm, namespace: arc-systems, labels: { deploy-audit/namespace: arc-systems } }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: deploy-audit-helm }
subjects:
  - { apiGroup: rbac.authorization.k8s.io, kind: Group, name: deploy-audit }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: deploy-audit-helm, namespace: arc-runners, labels: { deploy-audit/namespace: arc-runners } }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: deploy-audit-helm }
subjects:
  - { apiGroup: rbac.authorization.k8s.io, kind: Group, name: deploy-audit }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: deploy-audit-helm, namespace: keda, labels: { deploy-audit/namespace: keda } }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: deploy-audit-helm }
subjects:
  - { apiGroup: rbac.authorization.k8s.io, kind: Group, name: deploy-audit }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: deploy-audit-helm, namespace: monitoring, labels: { deploy-audit/namespace: monitoring } }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: deploy-audit-helm }
subjects:
  - { apiGroup: rbac.authorization.k8s.io, kind: Group, name: deploy-audit }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: deploy-audit-helm, namespace: logging, labels: { deploy-audit/namespace: logging } }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: deploy-audit-helm }
subjects:
  - { apiGroup: rbac.authorization.k8s.io, kind: Group, name: deploy-audit }
