//! The releases of Kubernetes, and how their verdicts differ.

mod commands;
mod recorded;

/// The tests that `make conformance KUBERNETES=..` also runs on another server.
mod on_any_release {
    use crdsmith_tests::{Project, Run, Server, repository};

    use crate::crdsmith;

    #[test]
    fn the_recorded_verdicts_are_the_servers() {
        super::recorded::compare_with(Server::shared());
    }

    /// The suites expect the words of 1.34, so on an older release a few cases fail both ways.
    #[test]
    fn the_examples_install_and_their_suites_end_as_they_do_offline() {
        let (server, project) = (Server::shared(), Project::examples());
        project.edit("crdsmith.toml", "kubernetes = \"1.34\"", &format!("kubernetes = \"{}\"", server.release()));
        let counts = |flag: &str, value: String| {
            let mut test = crdsmith(project.root());
            let finished =
                test.arg("test").arg(repository().join("examples/suites")).args(["--format=json", flag, &value]).run();
            let report: serde_json::Value = serde_json::from_str(&finished.stdout).unwrap();
            ["passed", "failed"].map(|key| report[key].as_u64().unwrap_or_else(|| panic!("{}", finished.output())))
        };
        let [passed, failed] = counts("--kubeconfig", server.kubeconfig().display().to_string());
        assert_eq!([passed, failed], counts("--kubernetes", server.release().to_string()));
        assert!(passed > 10 * failed, "{passed} passed and {failed} failed");
    }
}
