# Stands in for the postgres, redis and python images where no registry answers.
ARG DEBIAN
FROM ${DEBIAN}
ENV PGDATA=/var/lib/postgresql/data
ENTRYPOINT ["sh", "/entrypoint.sh"]
CMD ["postgres"]
COPY entrypoint.sh /
ADD python.tar /usr/local/
RUN mkdir /etc/postgresql-common \
 && echo 'create_main_cluster = false' > /etc/postgresql-common/createcluster.conf \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
      -o Dpkg::Options::=--force-confold -o 'Dpkg::Options::=--path-exclude=/usr/share/doc/*' \
      -o 'Dpkg::Options::=--path-exclude=/usr/lib/postgresql/*/lib/bitcode/*' \
      ca-certificates libexpat1 libffi8 libsqlite3-0 postgresql redis-server \
 && rm -rf /var/lib/apt/lists/* \
 && ln -s /usr/lib/postgresql/*/bin/postgres /usr/lib/postgresql/*/bin/initdb /usr/local/bin/ \
 && ldconfig && python3 -m ensurepip
