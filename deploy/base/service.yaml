apiVersion: v1
kind: Service
metadata:
  name: deploy-audit
spec:
  ports:
    - name: http
      port: 80
      targetPort: http
