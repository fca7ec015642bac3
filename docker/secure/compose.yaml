# Adds Kerberos to ../compose.yaml, whose folder the paths below start from.

x-kerberos: &kerberos
  volumes:
    - ./secure/krb5.conf:/etc/krb5.conf:ro
    - ./secure/site.xml:/etc/hadoop-secure.xml:ro
    - keytabs:/etc/keytabs

services:
  kdc:
    <<: *kerberos
    image: mrjoin-hadoop
    init: true
    container_name: mrjoin-kdc
    hostname: kdc
    user: kdc
    command: start-daemon kdc
    environment:
      KRB5_KDC_PROFILE: /etc/krb5.conf
    healthcheck:
      test: check-daemon kdc
      interval: 3s
      start_period: 1m

  namenode: *kerberos
  datanode: *kerberos
  resourcemanager: *kerberos
  nodemanager:
    <<: *kerberos
    # A secure shuffle serves only files that the job's user owns. Hadoop's setuid launcher, which would run tasks as
    # that user, is not on Maven Central.
    user: analyst:hadoop
  historyserver: *kerberos
  client: *kerberos

volumes:
  keytabs:
