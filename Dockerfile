# Grades on any system that runs Linux containers. See docs/security.md.
#
#   docker build -t treegrade .
#   docker run --rm --network none -v "$PWD":/private/work treegrade grade SUBMISSION
FROM python:3.15-slim

RUN apt-get update && apt-get install -y --no-install-recommends libseccomp2 octave && rm -rf /var/lib/apt/lists/*

# Without Landlock only permissions hide files from student code, so all of ours lie where only root can enter.
RUN mkdir -m 700 /private
COPY . /private/source
RUN pip install --no-cache-dir /private/source \
    && chmod 700 "$(python -c 'import treegrade; print(treegrade.__path__[0])')" \
    && rm -rf /private/source

ENV TREEGRADE_CONTAINER=1
WORKDIR /private/work
# /dev/shm and /dev/mqueue are made afresh at each start.
ENTRYPOINT ["sh", "-c", "chmod o-w /tmp /var/tmp /run/lock /dev/shm /dev/mqueue 2>/dev/null; exec treegrade \"$@\"", "treegrade"]
