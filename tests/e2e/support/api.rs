use serde_json::Value;

use super::{ControlPlane, https};

/// An admin's plain HTTP client, for more writes than kubectl could start up for. It never retries.
pub struct Api {
    agent: ureq::Agent,
    pub url: String,
    authorization: String,
}

impl Api {
    pub fn of(cluster: &ControlPlane) -> Self {
        let config = cluster.portable_kubeconfig(None);
        Self {
            agent: https::agent(&std::fs::read(cluster.folder.path().join("pki/apiserver.crt")).unwrap()).unwrap(),
            url: config["clusters"][0]["cluster"]["server"].as_str().unwrap().to_owned(),
            authorization: format!("Bearer {}", config["users"][0]["user"]["token"].as_str().unwrap()),
        }
    }

    /// The object, or the API server's message.
    pub fn call(&self, method: &str, path: &str, body: &Value) -> Result<Value, String> {
        let request = http::Request::builder().method(method).uri(format!("{}{path}", self.url));
        let content_type = if method == "PATCH" { "application/merge-patch+json" } else { "application/json" };
        let request = request.header("authorization", &self.authorization).header("content-type", content_type);
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let mut reply = self.agent.run(request.body(body).unwrap()).map_err(|error| error.to_string())?;
        let answer: Value = serde_json::from_reader(reply.body_mut().as_reader()).map_err(|error| error.to_string())?;
        if reply.status().is_success() { Ok(answer) } else { Err(answer["message"].as_str().unwrap().to_owned()) }
    }

    /// The collection that holds objects such as this one.
    pub fn collection(object: &Value) -> String {
        let (api_version, kind) = (object["apiVersion"].as_str().unwrap(), object["kind"].as_str().unwrap());
        let namespace = object["metadata"]["namespace"].as_str().unwrap_or("default");
        let is_namespaced = !api_version.starts_with("kubermatic") && kind != "GatePolicy";
        let scope = if is_namespaced { format!("/namespaces/{namespace}") } else { String::new() };
        format!("/apis/{api_version}{scope}/{}", format!("{}s", kind.to_lowercase()).replace("ys", "ies"))
    }

    pub fn create(&self, object: &Value) -> Result<Value, String> {
        self.call("POST", &Self::collection(object), object)
    }

    pub fn dry_run(&self, object: &Value) -> Result<Value, String> {
        self.call("POST", &format!("{}?dryRun=All", Self::collection(object)), object)
    }
}
