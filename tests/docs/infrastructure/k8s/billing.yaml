apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: billing}
spec:
  scaleTargetRef: {name: billing}
  minReplicaCount: 2
  maxReplicaCount: 20
  triggers:
    - {type: gcp-pubsub, metadata: {subscriptionName: billing, value: "100"}}
