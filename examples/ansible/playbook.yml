# Run it with -e x7_binary=PATH: an x7 built for the hosts. No user or repository need exist yet.
- name: Count agent lines for every user, in every repository under ~/work
  hosts: all
  become: true
  gather_facts: false
  vars:
    root: ""  # run.sh tries the playbook below a temporary folder.
    x7: "{{ root }}/usr/local/bin/x7"
    x7_config: "{{ root }}/etc/x7/x7.yaml"
  tasks:
    - name: Make the folders
      ansible.builtin.file:
        path: "{{ item | dirname }}"
        state: directory
        mode: "0755"
      loop: ["{{ x7 }}", "{{ x7_config }}"]

    - name: Copy x7 and its configuration
      ansible.builtin.copy:
        src: "{{ item.src }}"
        dest: "{{ item.dest }}"
        mode: "{{ item.mode }}"
      loop:
        - {src: "{{ x7_binary }}", dest: "{{ x7 }}", mode: "0755"}
        - {src: x7.yaml, dest: "{{ x7_config }}", mode: "0644"}

    - name: Apply
      ansible.builtin.command:
        argv: ["{{ x7 }}", apply, --json, --file, "{{ x7_config }}"]
      register: applied
      changed_when: (applied.stdout | from_json).changes | default([]) | length > 0

    - name: Check the machine
      ansible.builtin.command:
        argv: ["{{ x7 }}", doctor, --all]
      changed_when: false
