// Package acctest takes every kind of a provider through its life, with the real CLI and an API server of its own.
package acctest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"

	"example.com/provider/internal/tfkube"
)

// Run tests each kind with its example under root/examples, or with testdata/<resource type>.tf if there is one.
// Either has a resource called "example".
func Run(t *testing.T, provider *tfkube.Provider, root string) {
	if os.Getenv(resource.EnvTfAcc) == "" {
		t.Skip("acceptance tests start an API server: set TF_ACC=1 to run them")
	}
	chooseCLI(t)
	server := startServer(t)
	server.installCRDs(t, filepath.Join("testdata", "crds"))
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "KUBE_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("KUBE_HOST", server.config.Host)
	t.Setenv("KUBE_TOKEN", server.config.BearerToken)
	t.Setenv("KUBE_INSECURE", "true")

	for _, kind := range provider.Kinds {
		name := kind.TypeName(provider.Name)
		t.Run(name, func(t *testing.T) {
			config, err := os.ReadFile(filepath.Join("testdata", name+".tf"))
			if os.IsNotExist(err) {
				config, err = os.ReadFile(filepath.Join(root, "examples", "resources", name, "resource.tf"))
			}
			must(t, err)
			l := life{t: t, kind: kind, typeName: name, all: server.client.Resource(kind.GroupVersionResource())}
			// The CLI loads every schema for each of its many runs, so it is shown only this kind's.
			l.run(&tfkube.Provider{Name: provider.Name, Version: provider.Version, Kinds: []*tfkube.Kind{kind}}, string(config))
			if t.Failed() {
				t.Logf("If the API's rules refuse the example, write one that they accept in testdata/%s.tf.", name)
			}
		})
	}
}

// chooseCLI keeps terraform-plugin-testing from downloading one.
func chooseCLI(t *testing.T) {
	names := []string{"tofu", "terraform"}
	if chosen := os.Getenv("TF_ACC_TERRAFORM_PATH"); chosen != "" {
		names = []string{chosen}
	}
	for _, name := range names {
		cli, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		t.Setenv("TF_ACC_TERRAFORM_PATH", cli)
		t.Setenv("CHECKPOINT_DISABLE", "1")
		if strings.Contains(filepath.Base(cli), "tofu") {
			t.Setenv("TF_ACC_PROVIDER_HOST", "registry.opentofu.org")
			t.Setenv("TF_ACC_PROVIDER_NAMESPACE", "hashicorp")
		}
		return
	}
	t.Fatalf("Cannot find %s. Put one on PATH or name it in TF_ACC_TERRAFORM_PATH, %s", strings.Join(names, " or "), installHint)
}

// life is the test of one kind.
type life struct {
	t        *testing.T
	kind     *tfkube.Kind
	typeName string
	all      dynamic.NamespaceableResourceInterface
	// Known once the object has been created.
	objects dynamic.ResourceInterface
	name    string
}

var metadataStart = regexp.MustCompile(`(?m)^  metadata += \{$`)

func (l *life) run(provider *tfkube.Provider, config string) {
	must(l.t, eventually(l.t, func(ctx context.Context) error {
		_, err := l.all.List(ctx, metav1.ListOptions{})
		return err
	}))
	start := metadataStart.FindStringIndex(config)
	if start == nil {
		l.t.Fatal("the resource's metadata must start with a line of its own, as `tofu fmt` writes it")
	}
	address := l.typeName + ".example"
	annotated := config[:start[1]] + "\n    annotations = { tested = \"yes\" }" + config[start[1]:]
	expect := func(action plancheck.ResourceActionType) resource.ConfigPlanChecks {
		return resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(address, action)}}
	}

	// Each step with a configuration also fails unless the plan after its apply is empty.
	resource.Test(l.t, resource.TestCase{
		ProtoV6ProviderFactories: map[string]func() (tfprotov6.ProviderServer, error){
			provider.Name: func() (tfprotov6.ProviderServer, error) { return provider.Server(), nil },
		},
		Steps: []resource.TestStep{
			{Config: config, Check: l.stored("")},
			{
				Config: annotated + l.dataSource(), ConfigPlanChecks: expect(plancheck.ResourceActionUpdate),
				Check: resource.ComposeTestCheckFunc(l.stored("yes"),
					resource.TestCheckResourceAttr("data."+address, "metadata.annotations.tested", "yes")),
			},
			{ResourceName: address, ImportState: true, ImportStateKind: resource.ImportBlockWithID, Config: annotated},
			{PreConfig: l.deleteOutside, Config: config, ConfigPlanChecks: expect(plancheck.ResourceActionCreate), Check: l.stored("")},
		},
		CheckDestroy: l.gone,
	})
}

func (l *life) dataSource() string {
	metadata := l.typeName + ".example.metadata"
	namespace := ""
	if l.kind.Namespaced {
		namespace = ", namespace = " + metadata + ".namespace"
	}
	return fmt.Sprintf("\ndata %q \"example\" {\n  metadata = { name = %s.name%s }\n}\n", l.typeName, metadata, namespace)
}

// stored checks that the server has the object of the state, with this value of the annotation.
func (l *life) stored(annotation string) resource.TestCheckFunc {
	return func(state *terraform.State) error {
		attributes := state.RootModule().Resources[l.typeName+".example"].Primary.Attributes
		l.objects, l.name = l.all.Namespace(attributes["metadata.namespace"]), attributes["metadata.name"]
		object, err := l.objects.Get(l.t.Context(), l.name, metav1.GetOptions{})
		if err == nil && (string(object.GetUID()) != attributes["metadata.uid"] || object.GetAnnotations()["tested"] != annotation) {
			err = fmt.Errorf("the server has %v", object.Object["metadata"])
		}
		return err
	}
}

func (l *life) deleteOutside() {
	must(l.t, l.objects.Delete(l.t.Context(), l.name, metav1.DeleteOptions{}))
}

func (l *life) gone(*terraform.State) error {
	if l.objects == nil {
		return nil
	}
	if _, err := l.objects.Get(l.t.Context(), l.name, metav1.GetOptions{}); !apierrors.IsNotFound(err) {
		return fmt.Errorf("%s outlived the destroy (%v)", l.name, err)
	}
	return nil
}
