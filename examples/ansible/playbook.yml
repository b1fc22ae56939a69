# Run it as the user whose hooks these are, with -e x7_binary=PATH: an x7 built for the hosts.
- name: Count agent lines in every repository under ~/work
  hosts: all
  vars:
    x7: "{{ ansible_facts.env.HOME }}/.local/bin/x7"
    x7_config: "{{ ansible_facts.env.HOME }}/.config/x7/x7.yaml"
  gather_subset: ["!all", "!min", env]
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
      changed_when: applied.rc == 0 and (applied.stdout | from_json).changes | length > 0
