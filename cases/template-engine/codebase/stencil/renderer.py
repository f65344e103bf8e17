"""Runs the statements of a template and yields its output."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from stencil import nodes
from stencil.context import Context
from stencil.errors import Location, RenderError, located
from stencil.evaluate import evaluate
from stencil.markup import Markup, escape
from stencil.scope import Scope
from stencil.values import Undefined, to_text

MAX_DEPTH = 30


class Renderer:
    """Renders one template, with the layouts that it extends."""

    def __init__(self, context: Context, depth: int = 0) -> None:
        if depth > MAX_DEPTH:
            raise RenderError(f"templates are nested more than {MAX_DEPTH} deep")
        self._context = context
        self._depth = depth
        self._blocks: dict[str, list[nodes.Block]] = {}

    def run(self, template: nodes.Template, scope: Scope) -> Iterator[str]:
        seen = {template.name}
        while True:
            for name, block in template.blocks.items():
                self._blocks.setdefault(name, []).append(block)
            if template.extends is None:
                break
            for node in template.body:
                if isinstance(node, nodes.Set | nodes.Macro | nodes.Import):
                    yield from self._statement(node, scope)
            with located(template.extends.where):
                template = self._load(template.extends.template, scope)
                if template.name in seen:
                    raise RenderError(f"{template.name!r} extends itself")
            seen.add(template.name)
        yield from self._body(template.body, scope)

    def _body(self, body: nodes.Body, scope: Scope) -> Iterator[str]:
        for node in body:
            yield from self._statement(node, scope)

    def _statement(self, node: nodes.Statement, scope: Scope) -> Iterator[str]:
        match node:
            case nodes.Text():
                yield node.text
            case nodes.Output():
                yield self._value(node.value, scope, node.where, escape)
            case nodes.If():
                holds = self._value(node.test, scope, node.where, bool)
                yield from self._body(node.body if holds else node.otherwise, scope)
            case nodes.For():
                yield from self._loop(node, scope)
            case nodes.Set():
                scope.set(node.name, self._value(node.value, scope, node.where))
            case nodes.Macro():
                scope.set(node.name, self._macro(node, scope))
            case nodes.Block():
                yield from self._block(self._blocks[node.name], scope)
            case nodes.Include():
                with located(node.where):
                    template = self._load(node.template, scope)
                    yield from self._nested().run(template, scope.child())
            case nodes.Import():
                with located(node.where):
                    scope.set(node.alias, self._import(self._load(node.template, scope)))

    def _loop(self, node: nodes.For, scope: Scope) -> Iterator[str]:
        items = self._value(node.items, scope, node.where, list)
        count = len(items)
        for index, entry in enumerate(items, 1):
            loop = {"index": index, "first": index == 1, "last": index == count, "length": count}
            yield from self._body(node.body, scope.child({"loop": loop, node.name: entry}))
        if not items:
            yield from self._body(node.otherwise, scope.child())

    def _macro(self, node: nodes.Macro, scope: Scope) -> Callable[..., Markup]:
        def call(*arguments: object) -> Markup:
            if len(arguments) > len(node.parameters):
                raise RenderError(f"too many arguments for {node.name!r}")
            bound: dict[str, object] = {
                name: Undefined(f"{name!r} was not given") for name in node.parameters
            }
            bound.update(zip(node.parameters, arguments, strict=False))
            return Markup("".join(self._body(node.body, scope.child(bound))))

        return call

    def _block(self, definitions: list[nodes.Block], scope: Scope) -> Iterator[str]:
        block, *inherited = definitions

        def inherit() -> Markup:
            if not inherited:
                raise RenderError(f"block {block.name!r} overrides nothing")
            return Markup("".join(self._block(inherited, scope)))

        yield from self._body(block.body, scope.child({"super": inherit}))

    def _import(self, template: nodes.Template) -> Mapping[str, Any]:
        exports = self._context.exports
        if template.name not in exports:
            scope = self._context.root.child()
            for _ in self._nested().run(template, scope):
                pass
            exports[template.name] = scope.variables
        return exports[template.name]

    def _nested(self) -> "Renderer":
        return Renderer(self._context, self._depth + 1)

    def _load(self, name: nodes.Expression, scope: Scope) -> nodes.Template:
        return self._context.load(to_text(evaluate(name, scope, self._context.filters)))

    def _value(
        self,
        expression: nodes.Expression,
        scope: Scope,
        where: Location,
        convert: Callable[[Any], Any] | None = None,
    ) -> Any:
        with located(where):
            value = evaluate(expression, scope, self._context.filters)
            return convert(value) if convert else value
