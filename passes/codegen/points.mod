!mod$ v1 sum:a5fc6861575ee18c
module points
type::point
real(4)::x
real(4)::y
end type
contains
subroutine kernel(n,p)
integer(4)::n
type(point)::p(1_8:int(n,kind=8),1_8:int(n,kind=8))
end
end
