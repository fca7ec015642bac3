<?xml version="1.0" encoding="UTF-8"?>
<configuration xmlns:xi="http://www.w3.org/2001/XInclude">
  <property>
    <name>yarn.resourcemanager.hostname</name>
    <value>resourcemanager</value>
  </property>
  <property>
    <name>yarn.resourcemanager.bind-host</name>
    <value>0.0.0.0</value>
  </property>
  <property>
    <name>yarn.nodemanager.aux-services</name>
    <value>mapreduce_shuffle</value>
  </property>
  <property>
    <name>yarn.nodemanager.env-whitelist</name>
    <value>JAVA_HOME,HADOOP_HOME,HADOOP_CONF_DIR,PATH,LANG</value>
  </property>
  <property>
    <name>yarn.nodemanager.log-dirs</name>
    <value>${hadoop.tmp.dir}/container-logs</value>
  </property>
  <property>
    <name>yarn.log-aggregation-enable</name>
    <value>true</value>
  </property>
  <property>
    <name>yarn.log.server.url</name>
    <value>http://historyserver:19888/jobhistory/logs</value>
  </property>

  <!-- Room for two app masters and two tasks, or for one app master and three tasks. -->
  <property>
    <name>yarn.nodemanager.resource.memory-mb</name>
    <value>5120</value>
  </property>
  <property>
    <name>yarn.scheduler.maximum-allocation-mb</name>
    <value>3072</value>
  </property>
  <property>
    <name>yarn.scheduler.minimum-allocation-mb</name>
    <value>512</value>
  </property>

  <!-- Docker shares the host's disk, and by default YARN stops using one that is 90% full. -->
  <property>
    <name>yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage</name>
    <value>100</value>
  </property>

  <!-- Containers are handed out on heartbeats, so the default intervals would dominate a small job. -->
  <property>
    <name>yarn.resourcemanager.nodemanagers.heartbeat-interval-ms</name>
    <value>100</value>
  </property>
  <property>
    <name>yarn.client.application-client-protocol.poll-interval-ms</name>
    <value>50</value>
  </property>
  <property>
    <name>yarn.resourcemanager.connect.retry-interval.ms</name>
    <value>1000</value>
  </property>

  <!-- By default YARN waits ten minutes before it gives a lost worker's tasks to another. -->
  <property>
    <name>yarn.nm.liveness-monitor.expiry-interval-ms</name>
    <value>20000</value>
  </property>

  <xi:include href="/etc/hadoop-secure.xml"><xi:fallback/></xi:include>
</configuration>
