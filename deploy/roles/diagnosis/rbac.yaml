# Optional: lets live diagnosis say why a module is failing. It shows pod specs, and no Secret or log.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: deploy-audit-diagnosis
rules:
  - apiGroups: ['']
    resources: [pods, events, nodes]
    verbs: [list]
  - apiGroups: [apps]
    resources: [deployments, daemonsets, statefulsets]
    verbs: [list]
  - apiGroups: [batch]
    resources: [jobs, cronjobs]
    verbs: [list]
  - apiGroups: [keda.sh]
    resources: [scaledobjects]
    verbs: [list]
  - apiGroups: [actions.github.com]
    resources: [autoscalingrunnersets, autoscalinglisteners]
    verbs: [list]
  - apiGroups: [karpenter.sh]
    resources: [nodepools]
    verbs: [list]
  - apiGroups: [karpenter.k8s.aws]
    resources: [ec2nodeclasses]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: deploy-audit-diagnosis
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: deploy-audit-diagnosis }
subjects:
  - { apiGroup: rbac.authorization.k8s.io, kind: Group, name: deploy-audit }
