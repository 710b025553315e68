#!/bin/sh
# Usage: apply.sh [KUBECTL'S FLAGS]. Applies this role, and binds it in those of its namespaces that the cluster has.
# Kubernetes refuses a binding in any other. This folder lists no Namespace, because applying one would strip the
# labels that its owner gave it, and deleting the role would then delete all that runs there.
set -eu
folder=$(dirname "$0")
present=$(kubectl "$@" get namespaces --field-selector status.phase=Active --output name)

absent=
for namespace in $(sed -n 's|.*deploy-audit/namespace: \([a-z0-9-]*\).*|\1|p' "$folder/rbac.yaml"); do
  if echo "$present" | grep -qx "namespace/$namespace"; then continue; fi
  echo "Skipped $namespace: the cluster has no such namespace. Run this again once it has."
  absent="$absent${absent:+,}$namespace"
done

kubectl "$@" apply --kustomize "$folder" --selector "${absent:+deploy-audit/namespace notin ($absent)}"
