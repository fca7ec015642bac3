<?xml version="1.0" encoding="UTF-8"?>
<configuration xmlns:xi="http://www.w3.org/2001/XInclude">
  <property>
    <name>mapreduce.framework.name</name>
    <value>yarn</value>
  </property>
  <property>
    <name>mapreduce.application.classpath</name>
    <value>$HADOOP_CONF_DIR,$HADOOP_HOME/share/hadoop/classpath.jar</value>
  </property>
  <property>
    <name>mapreduce.jobhistory.address</name>
    <value>historyserver:10020</value>
  </property>
  <property>
    <name>mapreduce.jobhistory.webapp.address</name>
    <value>historyserver:19888</value>
  </property>
  <property>
    <name>mapreduce.jobhistory.bind-host</name>
    <value>0.0.0.0</value>
  </property>
  <property>
    <name>mapreduce.client.submit.file.replication</name>
    <value>1</value>
  </property>

  <!-- The class archive is used only when classpath.jar leads the class path. -->
  <property>
    <name>cluster.container.java.opts</name>
    <value>@$HADOOP_CONF_DIR/jvm.options -cp $HADOOP_HOME/share/hadoop/classpath.jar:$CLASSPATH</value>
  </property>
  <property>
    <name>mapreduce.admin.map.child.java.opts</name>
    <value>${cluster.container.java.opts}</value>
  </property>
  <property>
    <name>mapreduce.admin.reduce.child.java.opts</name>
    <value>${cluster.container.java.opts}</value>
  </property>
  <property>
    <name>yarn.app.mapreduce.am.admin-command-opts</name>
    <value>${cluster.container.java.opts} -XX:TieredStopAtLevel=1</value>
  </property>

  <!-- A reducer that started early would hold one of the few containers while maps wait. -->
  <property>
    <name>mapreduce.job.reduce.slowstart.completedmaps</name>
    <value>1.0</value>
  </property>

  <!-- The default intervals, of one to five seconds, would dominate a small job. -->
  <property>
    <name>yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms</name>
    <value>100</value>
  </property>
  <property>
    <name>mapreduce.client.progressmonitor.pollinterval</name>
    <value>200</value>
  </property>
  <property>
    <name>mapreduce.client.completion.pollinterval</name>
    <value>200</value>
  </property>

  <xi:include href="/etc/hadoop-secure.xml"><xi:fallback/></xi:include>
</configuration>
