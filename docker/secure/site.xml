<?xml version="1.0" encoding="UTF-8"?>
<!-- Each of the four site files includes this one, where it is mounted. -->
<configuration>
  <property>
    <name>hadoop.security.authentication</name>
    <value>kerberos</value>
  </property>
  <property>
    <name>dfs.block.access.token.enable</name>
    <value>true</value>
  </property>

  <property>
    <name>dfs.namenode.kerberos.principal</name>
    <value>hdfs/cluster@MRJOIN.TEST</value>
  </property>
  <property>
    <name>dfs.namenode.keytab.file</name>
    <value>/etc/keytabs/daemons</value>
  </property>
  <property>
    <name>dfs.datanode.kerberos.principal</name>
    <value>hdfs/cluster@MRJOIN.TEST</value>
  </property>
  <property>
    <name>dfs.datanode.keytab.file</name>
    <value>/etc/keytabs/daemons</value>
  </property>
  <property>
    <name>dfs.web.authentication.kerberos.principal</name>
    <value>HTTP/cluster@MRJOIN.TEST</value>
  </property>
  <property>
    <name>dfs.web.authentication.kerberos.keytab</name>
    <value>/etc/keytabs/daemons</value>
  </property>
  <property>
    <name>yarn.resourcemanager.principal</name>
    <value>yarn/cluster@MRJOIN.TEST</value>
  </property>
  <property>
    <name>yarn.resourcemanager.keytab</name>
    <value>/etc/keytabs/daemons</value>
  </property>
  <property>
    <name>yarn.nodemanager.principal</name>
    <value>yarn/cluster@MRJOIN.TEST</value>
  </property>
  <property>
    <name>yarn.nodemanager.keytab</name>
    <value>/etc/keytabs/daemons</value>
  </property>
  <property>
    <name>mapreduce.jobhistory.principal</name>
    <value>mapred/cluster@MRJOIN.TEST</value>
  </property>
  <property>
    <name>mapreduce.jobhistory.keytab</name>
    <value>/etc/keytabs/daemons</value>
  </property>

  <!-- A DataNode would otherwise need root or TLS. -->
  <property>
    <name>ignore.secure.ports.for.testing</name>
    <value>true</value>
  </property>

  <!-- By default YARN leaves memory limits to cgroups, even where it has none. Here it holds containers to them. -->
  <property>
    <name>yarn.nodemanager.resource.memory.enforced</name>
    <value>false</value>
  </property>
  <property>
    <name>yarn.nodemanager.container-monitor.interval-ms</name>
    <value>500</value>
  </property>
</configuration>
