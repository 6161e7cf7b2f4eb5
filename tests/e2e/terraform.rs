//! Changes to the code of Terraform, Terragrunt and Compose.

use crate::support::Git;
use crate::support::rows::{CHECK, as_on_windows, change, check_rows};

const TABLE: &str = include_str!("../fixtures/terraform.txt");

#[test]
fn each_change_gets_its_findings_on_the_line_that_decides() {
    check_rows(TABLE, |text| text);
}

#[test]
fn files_that_were_saved_on_windows_get_the_same() {
    check_rows(TABLE, as_on_windows);
}

#[test]
fn a_file_that_git_ignores_is_no_part_of_the_change() {
    let compose = "services: {db: {image: 'postgres:${MAJOR:-16}', volumes: ['./data:/var/lib/postgresql/data']}}\n";
    let git = Git::branched_from(&[("compose.yaml", compose), (".gitignore", ".env\n")]);
    git.write(".env", "MAJOR=17\n");
    git.write("compose.yaml", format!("{compose}name: null\n"));
    assert_eq!(git.skewgate(CHECK).ok().by_file(), "");
}

#[test]
fn a_broken_line_of_variables_is_named_but_not_shown() {
    let files = "\n-- main.tf\nvariable \"password\" {}\n-- terraform.tfvars\npassword = \"hunter2<<\"|>>";
    let run =
        change(files, |text| text).skewgate("check . --base main").ok().says(&["terraform.tfvars:", "invalid HCL"]);
    assert!(!run.stdout.contains("hunter2"), "{}", run.stdout);
}

#[test]
fn a_linked_file_counts_in_the_folder_of_its_link() {
    let files = "\n-- shared/kafka.tf\n@MSK@ local.kafka\n}\n-- prod/main.tf\nlocals { kafka = \"3.6.0\" }";
    let git = change(files, |text| text);
    std::os::unix::fs::symlink("../shared/kafka.tf", git.path().join("prod/kafka.tf")).unwrap();
    git.commit();
    git.write("prod/main.tf", "locals { kafka = \"3.5.1\" }\n");
    let run = git.skewgate("check . --base HEAD --preset all -o json").exits(1);
    assert_eq!(run.by_file(), "./prod/main.tf deny version-replaces");
}
