//! The programs that a container's command line runs, and whether a system's server is among them.

use crate::carriers::Setting;
use crate::catalog::System;
use crate::object::Node;

const IDLE_PROGRAMS: [&str; 2] = ["sleep", "tail"];
/// Shells, wrappers and keywords. The program comes after them.
const LEAD_INS: [&str; 25] = [
    "sh",
    "ash",
    "bash",
    "dash",
    "pipefail",
    "exec",
    "env",
    "nohup",
    "nice",
    "time",
    "timeout",
    "tini",
    "dumb-init",
    "sudo",
    "setpriv",
    "numactl",
    "if",
    "then",
    "elif",
    "else",
    "do",
    "while",
    "until",
    "!",
    "{",
];
/// A user's name comes after these, and may be that of a client.
const BEFORE_USER: [&str; 5] = ["su", "gosu", "su-exec", "-u", "--user"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Server,
    /// It runs nothing but clients, or idles.
    Client,
    /// It runs something else, which may start the server.
    Script {
        calls_client: bool,
    },
}

/// One command of a line.
pub struct Call<'a> {
    pub program: &'a str,
    subcommand: Option<&'a str>,
}

/// Its `command` and `args`, as one line.
pub fn line(setting: Setting<'_>) -> String {
    let parts = [text_of(setting.get("command")), text_of(setting.get("args"))];
    parts.join(" ").replace("\\\n", " ").trim().to_owned()
}

fn text_of(node: Node<'_>) -> String {
    Vec::from_iter(node.items().into_iter().chain([node]).filter_map(Node::str)).join(" ")
}

pub fn calls(line: &str) -> impl Iterator<Item = Call<'_>> {
    let lines = line.lines().filter(|line| !line.trim_start().starts_with('#'));
    lines.flat_map(|line| line.split([';', '|', '&', '(', ')', '`'])).filter_map(Call::of)
}

impl<'a> Call<'a> {
    fn of(command: &'a str) -> Option<Self> {
        let mut words = command.split(|c: char| c.is_whitespace() || c == '"' || c == '\'').filter(|it| !it.is_empty());
        let mut is_user_next = false;
        while let Some(word) = words.next() {
            let name = word.rsplit('/').next().unwrap_or(word);
            let is_option = word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) || word.contains('=');
            if BEFORE_USER.contains(&name) {
                is_user_next = true;
            } else if word.starts_with('-')
                || std::mem::take(&mut is_user_next)
                || is_option
                || LEAD_INS.contains(&name)
            {
                continue;
            } else if !is_entrypoint(name) || words.clone().next().is_none_or(|next| next.starts_with('-')) {
                return Some(Self { program: name, subcommand: words.next() });
            }
        }
        None
    }

    fn role(&self, system: &System) -> Role {
        let is_in = |list: &[String], name: &str| list.iter().any(|listed| listed == name);
        let (servers, clients) = (&system.spec.servers, &system.spec.clients);
        // One program may be both, as in `vault agent`.
        let has_subcommands = servers.is_empty() || is_in(servers, self.program);
        let is_client = is_in(clients, self.program)
            || IDLE_PROGRAMS.contains(&self.program)
            || (has_subcommands && self.subcommand.is_some_and(|name| is_in(clients, name)));
        if is_client {
            Role::Client
        } else if is_in(servers, self.program) || is_entrypoint(self.program) {
            Role::Server
        } else {
            Role::Script { calls_client: false }
        }
    }
}

/// An image's entrypoint runs the program that it is given, or else the server.
fn is_entrypoint(program: &str) -> bool {
    program.trim_end_matches(".sh").ends_with("entrypoint")
}

pub fn role(system: &System, setting: Setting<'_>) -> Role {
    let (line, has_command) = (line(setting), !text_of(setting.get("command")).is_empty());
    let roles = Vec::from_iter(calls(&line).map(|call| call.role(system)));
    let calls_client = roles.contains(&Role::Client);
    // With no command, the image's entrypoint gets the arguments.
    if roles.contains(&Role::Server) || (!has_command && (!calls_client || line.starts_with('-'))) {
        Role::Server
    } else if calls_client && roles.iter().all(|role| *role == Role::Client) {
        Role::Client
    } else {
        Role::Script { calls_client }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_word_after_wrappers_is_a_program() {
        for (line, programs) in [
            ("sh -c /usr/bin/pg_dump -h db | gzip", "pg_dump gzip"),
            ("chown -R mysql /var/lib/mysql && exec mysqld -u mysql", "chown mysqld"),
            ("bash -euo pipefail -c until pg_isready; do sleep 1; done", "pg_isready sleep done"),
            ("PGUSER=psql gosu psql postgres", "postgres"),
            ("su - mysql -c 'mysqld'", "mysqld"),
            ("sudo -u 999 timeout 30 psql", "psql"),
            ("docker-entrypoint.sh psql", "psql"),
            ("docker-entrypoint.sh --user mysql", "docker-entrypoint.sh"),
            ("# psql; pg_upgrade\necho \"no pg_upgrade\"", "echo"),
        ] {
            assert_eq!(Vec::from_iter(calls(line).map(|call| call.program)).join(" "), programs, "{line}");
        }
    }
}
