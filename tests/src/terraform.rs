//! Providers that are built from source, and the real Terraform CLI to run them.

use std::path::{Path, PathBuf};
use std::process::Command;

use indoc::formatdoc;
use serde_json::Value;

use crate::{Finished, Project, Run, Server, repository, tool};

pub fn go(dir: &Path) -> Command {
    let mut go = tool("go");
    go.current_dir(dir).env_remove("TF_ACC");
    go
}

#[derive(Clone)]
pub struct Provider {
    pub name: String,
    /// The folder of the provider's binary.
    pub dir: PathBuf,
}

impl Provider {
    /// `build` tells this binary from the others of a run.
    pub fn build(name: &str, source: &Path, build: &str) -> Self {
        let dir = repository().join("target/providers").join(build);
        go(source).args(["build", "-o"]).arg(dir.join(format!("terraform-provider-{name}"))).run().succeeds();
        Self { name: name.to_owned(), dir }
    }
}

/// A root module with local state. `TF_ACC_TERRAFORM_PATH` chooses the CLI, which downloads nothing.
pub struct Workspace {
    pub project: Project,
    provider: String,
}

impl Workspace {
    pub fn new(provider: &Provider, server: &Server) -> Self {
        let workspace = Self { project: Project::empty(), provider: provider.name.clone() };
        workspace.switch_to(provider).connect(&format!("config_path = {:?}", server.kubeconfig()));
        workspace
    }

    /// Continues with another build of the provider.
    pub fn switch_to(&self, Provider { name, dir }: &Provider) -> &Self {
        let overrides = formatdoc! {r#"
            provider_installation {{
              dev_overrides {{ "example.com/test/{name}" = {dir:?} }}
            }}
        "#};
        let requirement = formatdoc! {r#"
            terraform {{
              required_providers {{ {name} = {{ source = "example.com/test/{name}" }} }}
            }}
        "#};
        self.project.write("cli.tfrc", overrides).write("versions.tf", requirement);
        self
    }

    /// Sets the body of the provider's block.
    pub fn connect(&self, settings: &str) -> &Self {
        self.project.write("provider.tf", format!("provider {:?} {{\n{settings}\n}}\n", self.provider));
        self
    }

    pub fn configure(&self, hcl: &str) -> &Self {
        self.project.write("main.tf", hcl);
        self
    }

    /// Returns a command of the CLI. `arguments` is split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = tool(&std::env::var("TF_ACC_TERRAFORM_PATH").unwrap_or_else(|_| "tofu".to_owned()));
        command.current_dir(self.project.root()).args(arguments.split(' '));
        command.env("TF_CLI_CONFIG_FILE", self.project.path("cli.tfrc")).env("TF_CLI_ARGS", "-no-color");
        command.env("CHECKPOINT_DISABLE", "1").env("TF_INPUT", "0");
        command
    }

    pub fn run(&self, arguments: &str) -> Finished {
        unwrapped(self.command(arguments).run())
    }

    pub fn try_apply(&self) -> Finished {
        self.run("apply -auto-approve")
    }

    /// Applies the configuration, after which the plan must be empty.
    #[track_caller]
    pub fn apply(&self) -> &Self {
        self.try_apply().succeeds();
        self.plans_nothing()
    }

    #[track_caller]
    pub fn plans_nothing(&self) -> &Self {
        self.run("plan -detailed-exitcode").succeeds();
        self
    }

    /// The plan has exactly these actions, such as `update` or `replace`, in alphabetical order.
    #[track_caller]
    pub fn plans(&self, expected: &[&str]) -> &Self {
        let log = self.run("plan -json").succeeds().stdout;
        let messages = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let changes = messages.filter(|message| message["type"] == "planned_change");
        let mut actions: Vec<_> =
            changes.map(|message| message["change"]["action"].as_str().unwrap().to_owned()).collect();
        actions.sort();
        assert_eq!(actions, expected, "in this plan:\n{}", self.run("plan").output());
        self
    }

    pub fn destroy(&self) -> Finished {
        self.run("destroy -auto-approve")
    }

    /// The attributes of the resource or data source with this name. Null if the state has none.
    pub fn state(&self, name: &str) -> Value {
        let text = std::fs::read_to_string(self.project.path("terraform.tfstate")).unwrap_or_default();
        let state: Value = serde_json::from_str(&text).unwrap_or_default();
        let resource = state["resources"].as_array().into_iter().flatten().find(|resource| resource["name"] == name);
        resource.map_or(Value::Null, |resource| resource["instances"][0]["attributes"].clone())
    }

    pub fn forget_all(&self) -> &Self {
        std::fs::remove_file(self.project.path("terraform.tfstate")).unwrap();
        self
    }
}

/// Undoes the CLI's wrapping of error messages.
pub fn unwrapped(mut finished: Finished) -> Finished {
    finished.stderr = finished.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
    finished
}
