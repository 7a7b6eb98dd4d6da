package tfconv

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	datasource "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/float64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/objectdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// schemas are built once for each object, however often it is used.
type schemas struct {
	resource, readOnly lazy[map[string]schema.Attribute]
	dataSource         lazy[map[string]datasource.Attribute]
	objectType         lazy[types.ObjectType]
}

type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(build func() T) T {
	l.once.Do(func() { l.value = build() })
	return l.value
}

// ResourceAttributes are the object's attributes in a resource. Their parent needs the object's Validator.
func (o *Object) ResourceAttributes() map[string]schema.Attribute {
	return maps.Clone(o.resourceAttributes(false))
}

// DataSourceAttributes are the object's attributes in a data source, all computed.
func (o *Object) DataSourceAttributes() map[string]datasource.Attribute {
	return maps.Clone(o.dataSourceAttributes())
}

func (o *Object) objectType() types.ObjectType {
	return o.schemas.objectType.get(func() types.ObjectType { return types.ObjectType{AttrTypes: o.AttributeTypes()} })
}

func (o *Object) resourceAttributes(readOnly bool) map[string]schema.Attribute {
	cache := &o.schemas.resource
	if readOnly {
		cache = &o.schemas.readOnly
	}
	return cache.get(func() map[string]schema.Attribute {
		attributes := make(map[string]schema.Attribute, len(o.Fields))
		for _, field := range o.Fields {
			if readOnly {
				field.Mode = ReadOnly
			}
			attributes[field.Name] = field.resourceAttribute()
		}
		return attributes
	})
}

func (o *Object) dataSourceAttributes() map[string]datasource.Attribute {
	return o.schemas.dataSource.get(func() map[string]datasource.Attribute {
		attributes := make(map[string]datasource.Attribute, len(o.Fields))
		for _, field := range o.Fields {
			attributes[field.Name] = field.dataSourceAttribute()
		}
		return attributes
	})
}

func (f *Field) resourceAttribute() schema.Attribute {
	t, docs, sensitive := f.Type, f.Description, f.hidden()
	planned := f.plannedDefault()
	required, optional := f.Mode == Required, f.Mode != Required && f.Mode != ReadOnly
	computed := f.Mode == Computed || f.Mode == ReadOnly || planned != nil
	var nested schema.NestedAttributeObject
	if object := t.nested(); object != nil {
		// Unless it is given a nested attribute's type, the framework builds it anew for each path that it visits.
		nested.Attributes, nested.CustomType = object.resourceAttributes(f.Mode == ReadOnly), object.objectType()
	}

	switch {
	case t.Kind == KindObject:
		return schema.SingleNestedAttribute{
			Required: required, Optional: optional, Computed: computed, Sensitive: sensitive, MarkdownDescription: docs,
			DeprecationMessage: f.Deprecation, Attributes: nested.Attributes, CustomType: nested.CustomType, Default: static(planned, objectdefault.StaticValue),
		}
	case t.Kind == KindList && t.nested() != nil:
		return schema.ListNestedAttribute{
			Required: required, Optional: optional, Computed: computed, Sensitive: sensitive, MarkdownDescription: docs,
			DeprecationMessage: f.Deprecation, NestedObject: nested, CustomType: t.AttrType().(types.ListType), Default: static(planned, listdefault.StaticValue),
		}
	case t.Kind == KindMap && t.nested() != nil:
		return schema.MapNestedAttribute{
			Required: required, Optional: optional, Computed: computed, Sensitive: sensitive, MarkdownDescription: docs,
			DeprecationMessage: f.Deprecation, NestedObject: nested, CustomType: t.AttrType().(types.MapType), Default: static(planned, mapdefault.StaticValue),
		}
	case t.Kind == KindList:
		return schema.ListAttribute{
			Required: required, Optional: optional, Computed: computed, Sensitive: sensitive, MarkdownDescription: docs,
			DeprecationMessage: f.Deprecation, ElementType: t.Elem.AttrType(), Default: static(planned, listdefault.StaticValue),
		}
	case t.Kind == KindMap:
		return schema.MapAttribute{
			Required: required, Optional: optional, Computed: computed, Sensitive: sensitive, MarkdownDescription: docs,
			DeprecationMessage: f.Deprecation, ElementType: t.Elem.AttrType(), Default: static(planned, mapdefault.StaticValue),
		}
	case t.Kind == KindBool:
		return schema.BoolAttribute{
			Required: required, Optional: optional, Computed: computed, Sensitive: sensitive, MarkdownDescription: docs,
			DeprecationMessage: f.Deprecation, Default: staticScalar(planned, types.Bool.ValueBool, booldefault.StaticBool),
		}
	case t.Kind == KindInt:
		return schema.Int64Attribute{
			Required: required, Optional: optional, Computed: computed, Sensitive: sensitive, MarkdownDescription: docs,
			DeprecationMessage: f.Deprecation, Default: staticScalar(planned, types.Int64.ValueInt64, int64default.StaticInt64),
		}
	case t.Kind == KindFloat:
		return schema.Float64Attribute{
			Required: required, Optional: optional, Computed: computed, Sensitive: sensitive, MarkdownDescription: docs,
			DeprecationMessage: f.Deprecation, Default: staticScalar(planned, types.Float64.ValueFloat64, float64default.StaticFloat64),
		}
	}
	return schema.StringAttribute{
		Required: required, Optional: optional, Computed: computed, Sensitive: sensitive, MarkdownDescription: docs,
		DeprecationMessage: f.Deprecation, Default: staticScalar(planned, types.String.ValueString, stringdefault.StaticString),
	}
}

func (f *Field) dataSourceAttribute() datasource.Attribute {
	t, docs, sensitive := f.Type, f.Description, f.hidden()
	var nested datasource.NestedAttributeObject
	if object := t.nested(); object != nil {
		nested.Attributes = object.dataSourceAttributes()
	}

	switch {
	case t.Kind == KindObject:
		return datasource.SingleNestedAttribute{Computed: true, Sensitive: sensitive, MarkdownDescription: docs, Attributes: nested.Attributes}
	case t.Kind == KindList && t.nested() != nil:
		return datasource.ListNestedAttribute{Computed: true, Sensitive: sensitive, MarkdownDescription: docs, NestedObject: nested}
	case t.Kind == KindMap && t.nested() != nil:
		return datasource.MapNestedAttribute{Computed: true, Sensitive: sensitive, MarkdownDescription: docs, NestedObject: nested}
	case t.Kind == KindList:
		return datasource.ListAttribute{Computed: true, Sensitive: sensitive, MarkdownDescription: docs, ElementType: t.Elem.AttrType()}
	case t.Kind == KindMap:
		return datasource.MapAttribute{Computed: true, Sensitive: sensitive, MarkdownDescription: docs, ElementType: t.Elem.AttrType()}
	case t.Kind == KindBool:
		return datasource.BoolAttribute{Computed: true, Sensitive: sensitive, MarkdownDescription: docs}
	case t.Kind == KindInt:
		return datasource.Int64Attribute{Computed: true, Sensitive: sensitive, MarkdownDescription: docs}
	case t.Kind == KindFloat:
		return datasource.Float64Attribute{Computed: true, Sensitive: sensitive, MarkdownDescription: docs}
	}
	return datasource.StringAttribute{Computed: true, Sensitive: sensitive, MarkdownDescription: docs}
}

// hidden tells whether the attribute is sensitive as a whole, also for a part that is no attribute of its own.
func (f *Field) hidden() bool {
	return f.Sensitive || f.Type.nested() == nil && f.Type.holdsSecrets()
}

func (t *Type) holdsSecrets() bool {
	if t.isCollection() {
		return t.Elem.holdsSecrets()
	}
	return t.Kind == KindObject && slices.ContainsFunc(t.Object.Fields, func(field Field) bool {
		return field.Sensitive || field.Type.holdsSecrets()
	})
}

// plannedDefault is nil if there is none. One that does not fit its type is left to the server.
func (f *Field) plannedDefault() attr.Value {
	if f.Mode != Optional || f.defaultValue() == nil {
		return nil
	}
	raw, diags := f.Type.Flatten(f.defaultValue(), tftypes.Value{})
	value, err := f.Type.AttrType().ValueFromTerraform(context.Background(), raw)
	if diags.HasError() || err != nil {
		return nil
	}
	return value
}

func static[V attr.Value, D any](planned attr.Value, wrap func(V) D) (wrapped D) {
	if planned != nil {
		wrapped = wrap(planned.(V))
	}
	return wrapped
}

func staticScalar[V attr.Value, S, D any](planned attr.Value, scalar func(V) S, wrap func(S) D) D {
	return static(planned, func(value V) D { return wrap(scalar(value)) })
}
