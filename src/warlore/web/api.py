"""The JSON API. Each answer is what the same command gives with --json."""

import json
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response
from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from warlore.engine.files import File
from warlore.engine.report import Block, Grid, Report, Text
from warlore.errors import BadInput
from warlore.lab.formats import as_html
from warlore.web import jobs
from warlore.web.workers import PATIENT, QUICK, Workers

router = APIRouter(
    prefix="/api", responses={"4XX": {"description": "400 for bad input, told in `detail`."}}
)


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Asked(_Strict):
    parameters: dict[str, Any] = Field({}, description="Values by name, as on the command line.")
    house: str = Field("", description="The text of a house-rule file.")


def _example(**body: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [body]})


class Odds(_Asked):
    model_config = _example(procedure="vis.morale", parameters={"strength": 8})
    procedure: str = Field(description="Such as warhammer.winds.")


class Dice(_Strict):
    model_config = _example(expression="3d6kl2 <= 7")
    expression: str = Field(description="Dice notation, such as 4d6kh3.")


class Upload(_Strict):
    name: str = Field(description="Only a label: its ending tells the kind of file.")
    text: str = Field("", description="The contents, if they are text.")
    base64: Base64Bytes = Field(b"", description="Otherwise, the contents in base64.")


class WithFiles(_Asked):
    files: list[Upload] = Field([], max_length=8, description="Each an Upload.")

    def job(self, command: str) -> Callable[[], bytes]:
        files = [File(f.name, f.base64 or f.text.encode(errors="replace")) for f in self.files]
        return partial(jobs.errand_json, command, files, self.parameters, self.house)


class Duel(WithFiles):
    model_config = _example(parameters={"phase": 1, "power": 8, "dispel": 5})


class Army(WithFiles):
    model_config = _example(
        files=[{"name": "mine.csv", "text": "Troops,Number,Points\nKnights,4,5"}]
    )


async def _json(workers: Workers, job: Callable[[], bytes]) -> Response:
    return Response(await workers.run(job), media_type="application/json")


@router.get("/rules")
async def rules() -> Response:
    """The games, their procedures and each one's parameters."""
    return await _json(QUICK, jobs.rules_json)


@router.post("/odds")
async def odds(asked: Odds) -> Response:
    """The exact odds of a procedure: `outcomes`, each with its `chance` as a fraction."""
    return await _json(
        QUICK, partial(jobs.odds_json, asked.procedure, asked.parameters, asked.house)
    )


@router.post("/dice")
async def dice(asked: Dice) -> Response:
    """The exact odds of some dice notation: `outcomes`, each with its `chance`."""
    return await _json(QUICK, partial(jobs.dice_json, asked.expression))


@router.post("/duel")
async def duel(asked: Duel) -> Response:
    """The `value` of a Warhammer magic duel with best play, from a duel file or two rosters."""
    return await _json(PATIENT, asked.job("duel"))


@router.post("/army")
async def army(asked: Army) -> Response:
    """Reads and checks army lists or rosters, and gives `armies`."""
    return await _json(QUICK, asked.job("army"))


@router.get("/docs", include_in_schema=False)
def docs(request: Request) -> HTMLResponse:
    """Drawn from the OpenAPI schema here, as FastAPI's own page loads from another host."""
    schema = request.app.openapi()
    blocks: list[Block] = [Text("The OpenAPI schema is at /api/openapi.json. Bad input gives 400.")]
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            blocks += [
                Text(f"{method.upper()} {path}", "heading"),
                Text(operation["description"].replace("`", "")),
            ]
            call = f"curl {str(request.base_url).rstrip('/')}{path}"
            if body := operation.get("requestBody"):
                name = body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
                model = schema["components"]["schemas"][name]
                blocks.append(_fields(model))
                call += f" --json '{json.dumps(model['examples'][0])}'"
            blocks.append(Text(call, "command"))
    blocks += [Text("Upload", "heading"), _fields(schema["components"]["schemas"]["Upload"])]
    return HTMLResponse(as_html(Report("The warlore API", blocks)))


def _fields(schema: dict[str, Any]) -> Grid:
    rows = [
        [name, its["type"], "yes" if name in schema.get("required", ()) else "", its["description"]]
        for name, its in schema["properties"].items()
    ]
    return Grid(["Field", "Type", "Required", "Is"], rows)


def _malformed(_: Request, error: Any) -> Response:
    """In the same shape as any other bad input, in place of FastAPI's 422."""
    faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
    return JSONResponse({"detail": "; ".join(faults)}, 400)


def application(lifespan: Any) -> FastAPI:
    app = FastAPI(
        title="warlore",
        version=version("warlore"),
        lifespan=lifespan,
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
    )
    app.include_router(router)
    app.add_exception_handler(
        BadInput, lambda _, problem: JSONResponse({"detail": str(problem)}, 400)
    )
    app.add_exception_handler(RequestValidationError, _malformed)
    return app
