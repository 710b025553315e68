# Its one purpose is to carry an IAM role: by an eks.amazonaws.com/role-arn annotation (IRSA),
# or by a Pod Identity association. Both mount a token of their own.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: deploy-audit
automountServiceAccountToken: false
