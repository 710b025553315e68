apiVersion: apps/v1
kind: Deployment
metadata:
  name: deploy-audit
spec:
  # One process owns the archive.
  replicas: 1
  strategy:
    type: Recreate
  template:
    spec:
      serviceAccountName: deploy-audit
      # Else the Service would set variables named DEPLOY_AUDIT_*, as our flags are.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 10
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: deploy-audit
          image: osdc-deploy-audit
          args: [serve]
          # As variables, so that `kubectl exec … deploy-audit doctor` reads the same files.
          env:
            - name: DEPLOY_AUDIT_CLUSTERS
              value: /config/clusters.yaml:/config/dashboard.yaml
            - name: DEPLOY_AUDIT_DATA
              value: /data
            # Both address families.
            - name: DEPLOY_AUDIT_HOST
              value: '::'
            # A mounted Secret follows its changes, and a variable doesn't.
            - name: GITHUB_TOKEN_FILE
              value: /github/token
          envFrom:
            - secretRef:
                name: deploy-audit
                optional: true
          ports:
            - name: http
              containerPort: 3000
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: { cpu: 100m, memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: config, mountPath: /config, readOnly: true }
            - { name: data, mountPath: /data }
            - { name: github, mountPath: /github, readOnly: true }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: config
          configMap:
            name: deploy-audit
        - name: data
          persistentVolumeClaim:
            claimName: deploy-audit
        - name: github
          secret:
            secretName: deploy-audit-github
            optional: true
        - name: tmp
          emptyDir:
            sizeLimit: 1Gi
