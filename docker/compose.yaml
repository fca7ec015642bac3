# A Hadoop cluster with one worker. scripts/cluster builds the image, drives this file and adds any further workers.
# Hadoop has no authentication here, so ports are published on loopback only.

x-container: &container
  image: mrjoin-hadoop
  init: true
  stop_grace_period: 2s
  # Daemons look up the name of the address they listen on. Offline, each look-up would take 10 s.
  extra_hosts: ["any-address:0.0.0.0"]

x-healthcheck: &healthcheck
  test: check-daemon "$$HOSTNAME"
  interval: 5s
  timeout: 10s
  start_period: 2m

services:
  namenode:
    <<: *container
    container_name: mrjoin-namenode
    hostname: namenode
    user: hdfs
    command: start-daemon namenode
    healthcheck: *healthcheck
    ports: ["127.0.0.1:9870:9870"]

  datanode:
    <<: *container
    container_name: mrjoin-datanode
    hostname: worker-1
    networks:
      default:
        aliases: [worker-1]
    user: hdfs
    command: start-daemon datanode
    healthcheck:
      <<: *healthcheck
      test: check-daemon datanode
    depends_on: [namenode]

  resourcemanager:
    <<: *container
    container_name: mrjoin-resourcemanager
    hostname: resourcemanager
    user: yarn
    command: start-daemon resourcemanager
    healthcheck: *healthcheck
    ports: ["127.0.0.1:8088:8088"]

  nodemanager:
    <<: *container
    container_name: mrjoin-nodemanager
    # A NodeManager shares its DataNode's host name and address, so that Hadoop can run a task where its blocks are.
    network_mode: service:datanode
    extra_hosts: []
    user: yarn
    command: start-daemon nodemanager
    healthcheck:
      <<: *healthcheck
      test: check-daemon nodemanager
    depends_on: [datanode, resourcemanager]

  historyserver:
    <<: *container
    container_name: mrjoin-historyserver
    hostname: historyserver
    user: mapred
    command: start-daemon historyserver
    healthcheck: *healthcheck
    depends_on: [namenode]
    ports: ["127.0.0.1:19888:19888"]

  client:
    <<: *container
    container_name: mrjoin-client
    hostname: client
    user: analyst
    command: sleep infinity
    working_dir: /mrjoin
    volumes: ["..:/mrjoin:ro"]
    labels:
      mrjoin.checkout: ${MRJOIN_CHECKOUT:-}
    environment:
      PATH: /mrjoin/dist:/opt/hadoop/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin

networks:
  default:
    # Compose's own name has an underscore, which Java refuses in a host name.
    name: mrjoin
