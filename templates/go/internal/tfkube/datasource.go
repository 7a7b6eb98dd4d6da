package tfkube

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// kindSource reads one object of a kind.
type kindSource struct {
	*Kind
	provider string
	cluster  *cluster
}

var _ datasource.DataSourceWithConfigure = (*kindSource)(nil)

func (s *kindSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = s.TypeName(s.provider)
}

func (s *kindSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	attributes := s.sourceType().Object.DataSourceAttributes()
	metadata := maps.Clone(attributes["metadata"].(schema.SingleNestedAttribute).Attributes)
	metadata["name"] = schema.StringAttribute{Required: true, MarkdownDescription: "The object's name."}
	if s.Namespaced {
		metadata["namespace"] = schema.StringAttribute{
			Optional: true, Computed: true, MarkdownDescription: "The object's namespace. Without it, `" + defaultNamespace + "`.",
		}
	}
	attributes["metadata"] = schema.SingleNestedAttribute{Required: true, MarkdownDescription: "Which object to read.", Attributes: metadata}
	resp.Schema = schema.Schema{MarkdownDescription: s.Description, DeprecationMessage: s.Deprecation, Attributes: attributes}
}

func (s *kindSource) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	s.cluster, _ = req.ProviderData.(*cluster)
}

func (s *kindSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	ctx, op := s.cluster.begin(ctx, "read", s.refIn(req.Config.Raw), req.Config.Raw, &resp.Diagnostics)
	defer op.end()
	live, err := op.get(ctx)
	if err != nil {
		op.fail(err)
		return
	}
	value, diags := s.sourceType().Flatten(visible(live), tftypes.Value{})
	resp.Diagnostics.Append(diags...)
	resp.State.Raw = op.identify(value)
}
