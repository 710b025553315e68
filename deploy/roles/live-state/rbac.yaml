# Optional: health, running versions and changes by hand. It shows workloads' specs, and no Secret or log.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: deploy-audit-live-state
rules:
  - apiGroups: [apps]
    resources: [deployments, daemonsets, statefulsets]
    verbs: [list, watch]
  - apiGroups: [batch]
    resources: [cronjobs]
    verbs: [list, watch]
  - apiGroups: [keda.sh]
    resources: [scaledobjects]
    verbs: [list, watch]
  - apiGroups: [actions.github.com]
    resources: [autoscalingrunnersets, autoscalinglisteners]
    verbs: [list, watch]
  - apiGroups: [karpenter.sh]
    resources: [nodepools]
    verbs: [list, watch]
  - apiGroups: [karpenter.k8s.aws]
    resources: [ec2nodeclasses]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: deploy-audit-live-state
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: deploy-audit-live-state }
subjects:
  - { apiGroup: rbac.authorization.k8s.io, kind: Group, name: deploy-audit }
---
# The listeners' pods. On a cluster without ARC, leave the rest of this file out.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: deploy-audit-live-state, namespace: arc-systems }
rules:
  - apiGroups: ['']
    resources: [pods]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: deploy-audit-live-state, namespace: arc-systems }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: deploy-audit-live-state }
subjects:
  - { apiGroup: rbac.authorization.k8s.io, kind: Group, name: deploy-audit }
