package tfkube

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Server speaks the plugin protocol for the provider.
func (p *Provider) Server() tfprotov6.ProviderServer {
	kinds := map[string]*Kind{}
	for _, kind := range p.Kinds {
		kinds[kind.TypeName(p.Name)] = kind
	}
	return &server{ProviderServer: providerserver.NewProtocol6(p)(), kinds: kinds}
}

// server adds to the framework what it has no hook for.
type server struct {
	tfprotov6.ProviderServer
	kinds map[string]*Kind
}

// UpgradeResourceState lets the state of an earlier build through. The framework would refuse an attribute whose type
// has changed, unless the schema's version had been raised by hand.
func (s *server) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	if kind := s.kinds[req.TypeName]; kind != nil && req.RawState != nil {
		var err error
		if req.RawState, err = kind.salvage(req.RawState); err != nil {
			return nil, err
		}
	}
	return s.ProviderServer.UpgradeResourceState(ctx, req)
}

// GetProviderSchema lets a configuration leave out attributes of the objects in a map of lists, a list of lists and
// so on. They cannot be nested attributes, and the framework's object types demand every attribute.
func (s *server) GetProviderSchema(ctx context.Context, req *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	resp, err := s.ProviderServer.GetProviderSchema(ctx, req)
	if err != nil {
		return nil, err
	}
	for _, schema := range resp.ResourceSchemas {
		loosenAttributes(schema.Block.Attributes)
	}
	return resp, nil
}

func loosenAttributes(attributes []*tfprotov6.SchemaAttribute) {
	for _, attribute := range attributes {
		if attribute.NestedType != nil {
			loosenAttributes(attribute.NestedType.Attributes)
		} else {
			attribute.Type = loosened(attribute.Type)
		}
	}
}

func loosened(t tftypes.Type) tftypes.Type {
	switch t := t.(type) {
	case tftypes.List:
		return tftypes.List{ElementType: loosened(t.ElementType)}
	case tftypes.Map:
		return tftypes.Map{ElementType: loosened(t.ElementType)}
	case tftypes.Object:
		loose := tftypes.Object{AttributeTypes: map[string]tftypes.Type{}, OptionalAttributes: map[string]struct{}{}}
		for name, attribute := range t.AttributeTypes {
			loose.AttributeTypes[name], loose.OptionalAttributes[name] = loosened(attribute), struct{}{}
		}
		return loose
	}
	return t
}
