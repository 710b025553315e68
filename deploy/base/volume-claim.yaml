# The archive is SQLite, which needs a block volume such as EBS. A network file system corrupts it.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: deploy-audit
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 5Gi
