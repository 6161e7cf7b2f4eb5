//! Stands in for the API server in `scripts/demo`, on a machine that has only Rust.
//!
//! Usage: send-review CA_FILE URL MANIFEST [OLD_MANIFEST]

use std::fs;

use anyhow::{Context, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

mod https;

fn main() -> anyhow::Result<()> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let [ca_file, url, new, old @ ..] = args.as_slice() else {
        bail!("usage: send-review CA_FILE URL MANIFEST [OLD_MANIFEST]")
    };
    let read = |path: &String| -> anyhow::Result<Value> { Ok(serde_saphyr::from_str(&fs::read_to_string(path)?)?) };
    let old = old.first().map(read).transpose()?;
    let operation = if old.is_some() { "UPDATE" } else { "CREATE" };
    let review = json!({"request": {"uid": "demo", "operation": operation, "object": read(new)?, "oldObject": old}});

    let mut reply = https::agent(&fs::read(ca_file)?)?.post(url).send(review.to_string())?;
    let reply: Value = serde_json::from_reader(reply.body_mut().as_reader())?;
    let response = reply.get("response").context("the reply has no response")?;
    if let Some(message) = response.pointer("/status/message").and_then(Value::as_str) {
        eprintln!("denied: {message}");
        std::process::exit(1);
    }
    println!("allowed");
    if let Some(patch) = response.get("patch").and_then(Value::as_str) {
        let operations: Vec<Value> = serde_json::from_slice(&BASE64_STANDARD.decode(patch)?)?;
        operations.iter().for_each(|operation| println!("  {operation}"));
    }
    Ok(())
}
