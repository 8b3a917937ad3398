from studyapp.demos.kit import Demo
from studyapp.demos.olap import olap, relational_model, star_snowflake_schema

DEMO = Demo(
    slug="olap",
    title="Cubes, schemas and SQL",
    summary="Slice, dice and roll up a sales cube, and see the SQL that does it run on a real database.",
    scenes=[olap.SCENE, star_snowflake_schema.SCENE, relational_model.SCENE],
)
