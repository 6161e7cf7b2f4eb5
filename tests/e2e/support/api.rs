use serde_json::Value;

use super::{ControlPlane, https, objects_in};

/// An admin's plain HTTP client, for more writes than kubectl could start up for. It never retries.
pub struct Api {
    agent: ureq::Agent,
    pub url: String,
    authorization: String,
}

impl Api {
    pub fn of(cluster: &ControlPlane) -> Self {
        let config = objects_in(&cluster.kubeconfig()).remove(0);
        Self {
            agent: https::agent(&std::fs::read(cluster.folder.path().join("pki/apiserver.crt")).unwrap()).unwrap(),
            url: config["clusters"][0]["cluster"]["server"].as_str().unwrap().to_owned(),
            authorization: format!("Bearer {}", config["users"][0]["user"]["token"].as_str().unwrap()),
        }
    }

    /// The object, or the API server's message.
    pub fn call(&self, method: &str, path: &str, body: &Value) -> Result<Value, String> {
        self.call_hearing(method, path, body, &mut Vec::new())
    }

    fn call_hearing(
        &self,
        method: &str,
        path: &str,
        body: &Value,
        warnings: &mut Vec<String>,
    ) -> Result<Value, String> {
        let request = http::Request::builder().method(method).uri(format!("{}{path}", self.url));
        let content_type = if method == "PATCH" { "application/merge-patch+json" } else { "application/json" };
        let request = request.header("authorization", &self.authorization).header("content-type", content_type);
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let mut reply = self.agent.run(request.body(body).unwrap()).map_err(|error| error.to_string())?;
        // Such as `299 - "text"`.
        let headers = reply.headers().get_all("warning").into_iter();
        warnings.extend(headers.map(|it| serde_json::from_slice::<String>(&it.as_bytes()["299 - ".len()..]).unwrap()));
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

    /// Creates an object, or replaces the stored one, as kubectl would. Gives the refusal, and the warnings.
    pub fn write(&self, object: &Value, is_replace: bool) -> (Option<String>, Vec<String>) {
        let (collection, mut object, mut warnings) = (self.discover_collection(object), object.clone(), Vec::new());
        let written = if is_replace {
            let path = format!("{collection}/{}", object["metadata"]["name"].as_str().unwrap());
            let mut stored = self.call("GET", &path, &Value::Null).unwrap();
            object["metadata"]["resourceVersion"] = stored["metadata"]["resourceVersion"].take();
            self.call_hearing("PUT", &format!("{path}?fieldManager=kubectl-replace"), &object, &mut warnings)
        } else {
            self.call_hearing("POST", &format!("{collection}?fieldManager=kubectl-create"), &object, &mut warnings)
        };
        (written.err(), warnings)
    }

    /// As `collection`, for a kind whose plural and scope cannot be guessed.
    fn discover_collection(&self, object: &Value) -> String {
        let group = match object["apiVersion"].as_str().unwrap() {
            "v1" => "/api/v1".to_owned(),
            other => format!("/apis/{other}"),
        };
        let served = self.call("GET", &group, &Value::Null).unwrap();
        let is_own = |it: &&Value| it["kind"] == object["kind"] && !it["name"].as_str().unwrap().contains('/');
        let resource = served["resources"].as_array().unwrap().iter().find(is_own).unwrap();
        let namespace = object["metadata"]["namespace"].as_str().unwrap_or("default");
        let scope = if resource["namespaced"] == true { format!("/namespaces/{namespace}") } else { String::new() };
        format!("{group}{scope}/{}", resource["name"].as_str().unwrap())
    }

    pub fn dry_run(&self, object: &Value) -> Result<Value, String> {
        self.call("POST", &format!("{}?dryRun=All", Self::collection(object)), object)
    }
}
