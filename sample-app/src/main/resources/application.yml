pools:
  # Takes payment, so its threads mostly wait. Four keep up with a calm day, but not with a burst: threads beyond
  # the core start only once the queue is full.
  orders:
    core-size: 4
    max-size: 16
    queue-capacity: 2000
    # The MDC entry that says whose order it is.
    tenant-key: shop
  # Calls a warehouse whose speed and capacity we do not know, so it finds its own size.
  shipping:
    adaptive: true
    core-size: 2
    max-size: 64
    rejection-policy: caller-runs
  # Only computes, so it is sized by the processors.
  receipts:
    workload: cpu
    queue-capacity: 200
    rejection-policy: caller-runs

sample:
  # Or burst, slow-downstream, hog, flood, off. POST /load/<name> switches while it runs.
  load: calm

server:
  # Anyone who can reach this application can resize its pools.
  address: 127.0.0.1

management:
  endpoints.web.exposure.include: pools, health, metrics, prometheus
  endpoint:
    pools.access: unrestricted
    health.show-details: always

spring:
  application.name: pools-sample
  main.banner-mode: "off"
