// The mesh of lens.yaml: gmsh -2 lens.geo
SetFactory("OpenCASCADE");
Rectangle(1) = {-2.5, -3, 0, 8, 6};
Disk(2) = {0, 0, 0, 1.5};
BooleanFragments{ Surface{1}; Delete; }{ Surface{2}; Delete; }

e = 1e-3;
Physical Surface("glass") = {2};
Physical Surface("air") = {3};
Physical Curve("ends") = {Curve In BoundingBox{-2.5 - e, -4, -e, -2.5 + e, 4, e},
                          Curve In BoundingBox{5.5 - e, -4, -e, 5.5 + e, 4, e}};

Mesh.MeshSizeMax = 0.5;
Mesh.ElementOrder = 2;
