use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(command: &mut Command, stdin: &str) -> Run {
    let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = spawned.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let mut pipe = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The program may well exit before it has read its input.
        scope.spawn(move || pipe.write_all(stdin.as_bytes()).is_ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

pub const END_OF_2026: &str = "2026-12-31";

pub fn skewgate(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_skewgate"));
    command.current_dir(folder).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    // No support ends with the calendar in the middle of a test of something else.
    command.env("SKEWGATE_TODAY", "2000-01-01");
    command
}

impl Run {
    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that each text is in what was printed.
    #[track_caller]
    pub fn says(self, texts: &[&str]) -> Self {
        for text in texts {
            assert!(
                self.stdout.contains(text) || self.stderr.contains(text),
                "no {text:?} in\n{}\n{}",
                self.stdout,
                self.stderr
            );
        }
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}\n{}", self.stdout, self.stderr))
    }

    /// `file deny code, file warn code`, without the notes.
    pub fn by_file(&self) -> String {
        let findings = self.timeless_findings();
        let (files, outline) = (findings.iter().map(|it| &it["file"]), self.outline());
        let lines = files.zip(outline.split(", ")).filter(|(_, words)| !words.starts_with("note"));
        lines.map(|(file, words)| format!("{} {words}", file.as_str().unwrap_or("-"))).collect::<Vec<_>>().join(", ")
    }

    /// `deny code, warn code, note code`: the JSON output of `check`, short enough for a table.
    pub fn outline(&self) -> String {
        let word = |finding: &Value| {
            let severity = finding["severity"].as_str().unwrap().replace("error", "deny").replace("warning", "warn");
            format!("{severity} {}", finding["code"].as_str().unwrap())
        };
        self.timeless_findings().iter().map(word).collect::<Vec<_>>().join(", ")
    }

    pub fn timeless_findings(&self) -> Vec<Value> {
        self.json()["findings"].as_array().unwrap().iter().filter(|it| is_timeless(it)).cloned().collect()
    }
}

/// Some ends of life have no date, and so come with newer release data.
pub fn is_timeless(finding: &Value) -> bool {
    finding["code"] != "version-end-of-life"
}

/// A temporary working directory.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// Puts files in a subfolder as a kubelet does: all at once, by swapping the symlink `..data`.
    pub fn mount(&self, volume: &str, files: &[(&str, &str)]) {
        let volume = self.path().join(volume);
        std::fs::create_dir_all(&volume).unwrap();
        let version = tempfile::Builder::new().prefix("..").tempdir_in(&volume).unwrap().keep();
        for (name, content) in files {
            std::fs::write(version.join(name), content).unwrap();
            // It is there already after the first time.
            let _ = symlink(Path::new("..data").join(name), volume.join(name));
        }
        symlink(version, volume.join("..data_tmp")).unwrap();
        std::fs::rename(volume.join("..data_tmp"), volume.join("..data")).unwrap();
    }

    /// Runs skewgate here. The arguments are split at spaces.
    pub fn skewgate(&self, args: &str) -> Run {
        self.pipe(args, "")
    }

    /// The same, on a day on which the releases of 2025 have ended.
    pub fn skewgate_late(&self, args: &str) -> Run {
        run(skewgate(self.path()).env("SKEWGATE_TODAY", END_OF_2026).args(args.split_whitespace()), "")
    }

    pub fn pipe(&self, args: &str, stdin: &str) -> Run {
        run(skewgate(self.path()).args(args.split_whitespace()), stdin)
    }
}
