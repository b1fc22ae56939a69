FROM golang:1.26
# x7 takes in only the repositories that belong to the user who works in them.
RUN useradd --create-home dev
COPY x7 /usr/local/bin/x7
COPY x7.yaml /etc/x7/x7.yaml
RUN x7 apply -f /etc/x7/x7.yaml
