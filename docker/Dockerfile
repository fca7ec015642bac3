# Debian 12 with Node, for amd64 and arm64. Node 20 is the oldest that mrjoin supports.
ARG BASE_IMAGE=node:20-bookworm-slim

FROM ${BASE_IMAGE} AS system
COPY image/install-packages /build/
RUN /build/install-packages

FROM system AS jars
COPY pom.xml jars.sha256 /build/
RUN mvn --batch-mode --quiet --file /build/pom.xml -DoutputDirectory=/jars \
 && cd /jars && sha256sum --check --quiet /build/jars.sha256

FROM system
ENV HADOOP_HOME=/opt/hadoop \
    HADOOP_CONF_DIR=/opt/hadoop/etc/hadoop \
    HADOOP_STREAMING_JAR=/opt/hadoop/share/hadoop/tools/lib/hadoop-streaming-3.4.2.jar \
    JAVA_HOME=/opt/java \
    LANG=C.UTF-8 \
    PATH=/opt/hadoop/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
COPY --from=jars /jars $HADOOP_HOME/share/hadoop/lib
COPY bin $HADOOP_HOME/bin
COPY conf $HADOOP_CONF_DIR
COPY image /build
RUN /build/lay-out-hadoop && /build/archive-classes
