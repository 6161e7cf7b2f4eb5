//! `skewgate webhooks`

use std::path::PathBuf;

use super::Output;
use crate::certs::Certificate;
use crate::cluster::registration::{Address, Endpoint, Kind};
use crate::engine::Engine;
use crate::report::objects;

#[derive(clap::Args)]
pub struct Args {
    /// Where the API server reaches `skewgate serve`
    #[arg(long, value_parser = https_url, value_name = "https://HOST:PORT")]
    url: String,

    /// The CA that signed the serving certificate, as PEM
    #[arg(long, value_name = "FILE")]
    ca_file: PathBuf,

    /// How to print the configurations
    #[arg(short, long, value_enum, default_value_t, value_name = "FORMAT")]
    output: objects::Format,
}

pub fn run(args: &Args, engine: &Engine) -> anyhow::Result<Output> {
    // Encoded afresh, so that a private key in the same file is not published with them.
    let ca_bundle = Certificate::to_pem(&Certificate::read(&args.ca_file)?);
    let endpoint = Endpoint { address: Address::Url(args.url.clone()), ca_bundle };
    let configurations =
        Kind::BOTH.iter().map(|kind| kind.configuration(engine, &endpoint)).collect::<Result<_, _>>()?;
    let mut output = Output::default();
    objects::write(configurations, args.output, &mut output.text)?;
    Ok(output)
}

fn https_url(text: &str) -> Result<String, &'static str> {
    let is_sound =
        |url: http::Uri| url.scheme_str() == Some("https") && url.host().is_some_and(|host| !host.is_empty());
    if text.parse().is_ok_and(is_sound) && !text.contains(['@', '?', '#']) {
        Ok(text.trim_end_matches('/').to_owned())
    } else {
        Err("write https://HOST:PORT, with no user, query or fragment")
    }
}
