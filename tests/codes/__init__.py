from exactmdl.codes.kinds import kinds_of


def takes_weights(form):
    return any(kind.entry == "weight" for kind in kinds_of(form).values())
